package builtin

import "github.com/snaphook/snaphook/internal/secret"

// Redactor returns the redactor for all that the job says or stores.
func (j *Job) Redactor() *secret.Redactor {
	if j.redactor == nil {
		j.redactor = j.Config.Redactor()
	}
	return j.redactor
}
