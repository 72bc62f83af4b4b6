package builtin

import (
	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/secret/known"
)

// secretFiles is the session's list of the project's secret files.
const secretFiles = "secret-files"

// Redactor returns the redactor for all that the job says or stores.
func (j *Job) Redactor() *secret.Redactor {
	if j.redactor != nil {
		return j.redactor
	}
	project := known.Project{Root: j.Config.Root, Secret: j.Config.Policy.Secret, Dir: j.Dir}
	project.List, _ = j.State().Path(secretFiles) // with no state folder, each event searches
	project.Renew = j.Kind == agent.Prompt        // the user may have just made one
	j.redactor = project.Redactor()
	return j.redactor
}

// masked returns a reply with no credential in its words, whichever hook wrote them.
func (j *Job) masked(reply agent.Reply) agent.Reply {
	for _, text := range [...]*string{&reply.Reason, &reply.Context, &reply.Notice, &reply.Terminal} {
		if *text != "" {
			*text = j.Redactor().Mask(*text)
		}
	}
	return reply
}
