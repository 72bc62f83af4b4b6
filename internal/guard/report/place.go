package report

import "strconv"

// Place is a line in a configuration file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line,omitzero"` // 0 for the whole file
}

// Origin returns "file:line".
func (p Place) Origin() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}
