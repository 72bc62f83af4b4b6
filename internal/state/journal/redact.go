package journal

import (
	"strconv"

	"github.com/snaphook/snaphook/internal/guard/report"
	"github.com/snaphook/snaphook/internal/secret"
)

// The bounds of an entry.
const (
	maxText  = 4 << 10 // bytes in one field
	maxItem  = 1 << 10 // bytes in one item of a list
	maxItems = 100     // items in one list
)

// redact bounds the entry's texts and takes the credentials out of them. It
// leaves the lists that the entry had as they were.
func (e *Entry) redact(r *secret.Redactor) {
	e.Command = r.Excerpt(e.Command, maxText)
	e.Message = r.Excerpt(e.Message, maxText)
	e.Paths = redactAll(r, e.Paths)
	e.Details = redactAll(r, e.Details)
	e.Findings = RedactFindings(r, e.Findings)
}

// RedactFindings returns findings as they may be shown or stored: bounded, and without credentials.
func RedactFindings(r *secret.Redactor, findings []report.Finding) []report.Finding {
	var redacted []report.Finding
	for _, f := range findings[:min(len(findings), maxItems)] {
		for _, text := range [...]*string{&f.Command, &f.Path, &f.Problem, &f.Advice} {
			*text = r.Excerpt(*text, maxText)
		}
		f.Lost = redactAll(r, f.Lost)
		redacted = append(redacted, f)
	}
	return redacted
}

func redactAll(r *secret.Redactor, texts []string) []string {
	kept := len(texts)
	if kept > maxItems+1 { // a list that was cut before has one more
		kept = maxItems
	}
	var redacted []string
	for _, text := range texts[:kept] {
		redacted = append(redacted, r.Excerpt(text, maxItem))
	}
	if more := len(texts) - kept; more > 0 {
		redacted = append(redacted, "and "+strconv.Itoa(more)+" more")
	}
	return redacted
}
