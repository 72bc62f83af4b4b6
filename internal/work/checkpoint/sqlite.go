package checkpoint

import (
	"os"
	"slices"
	"strings"
)

// An SQLite database in use has files beside it: a log, which holds its latest
// transactions, and an index of that log, which SQLite rebuilds. A database is
// whole only with its own log, and another's log would corrupt it.
const (
	sqliteMagic = "SQLite format 3\x00"
	sqlitePage  = 512 // of which its size is a multiple
	logIndex    = "-shm"
)

var logSuffixes = [...]string{"-wal", "-journal"}

// databaseOf returns the database to which a file of this name would belong.
func databaseOf(rel string) (string, bool) {
	for _, suffix := range [...]string{logSuffixes[0], logSuffixes[1], logIndex} {
		if db, ok := strings.CutSuffix(rel, suffix); ok {
			return db, true
		}
	}
	return "", false
}

func isDatabase(abs string) bool { return string(HeadAt(abs, len(sqliteMagic))) == sqliteMagic }

// pairDatabases lists each database that has a log, and marks it as in use.
func (l *listing) pairDatabases() {
	for rel, f := range l.files {
		name, ok := databaseOf(rel)
		if !ok || f.State == Deleted || !isDatabase(l.abs(name)) {
			continue
		}
		db, listed := l.files[name]
		if !listed {
			db = File{Path: name, State: Ignored}
		}
		db.Live = true
		f.State = Companion
		l.files[name] = db
		l.files[rel] = f
		if strings.HasSuffix(rel, logIndex) {
			delete(l.files, rel)
		}
	}
}

// addLogs lists the logs beside a database that a call names.
func (l *listing) addLogs(db string) {
	for _, suffix := range logSuffixes {
		if _, err := os.Lstat(l.abs(db + suffix)); err == nil && isDatabase(l.abs(db)) {
			l.files[db+suffix] = File{Path: db + suffix, State: Unknown}
		}
	}
}

// LogsOf returns the logs that the checkpoint lists beside a database.
func (c *Checkpoint) LogsOf(db string) []File {
	var logs []File
	for _, suffix := range logSuffixes {
		if f, _ := c.File(db + suffix); f.State == Companion {
			logs = append(logs, f)
		}
	}
	return logs
}

func (p *Plan) logDiffers(now *Checkpoint, db string) bool {
	return slices.ContainsFunc(p.From.LogsOf(db), func(log File) bool {
		is := p.store.Probe(now, log)
		return log.Hash != "" && log.Size > 0 && !is.Same(log)
	})
}

// addLogs gives a database the logs that it had, and empties any other.
func (p *Plan) addLogs(db string) {
	for _, suffix := range logSuffixes {
		log, _ := p.From.File(db + suffix)
		if log.State == Companion && log.Hash != "" {
			p.add(Step{File: log, database: db})
			continue
		}
		if log.State == Companion {
			p.leaveOut(log)
		}
		if info, err := os.Lstat(p.abs(db + suffix)); err == nil && info.Size() > 0 && p.holdsDatabase(db) {
			p.add(Step{File: File{Path: db + suffix, State: Companion, Mode: info.Mode().Perm()}, database: db})
		}
	}
}

func (p *Plan) holdsDatabase(rel string) bool {
	f, _ := p.From.File(rel)
	return string(p.store.Head(f, len(sqliteMagic))) == sqliteMagic
}

// pairProblems holds back a database whose log has a problem, and the reverse.
func (p *Plan) pairProblems() {
	for _, log := range p.Steps {
		if log.database == "" {
			continue
		}
		related := func(s Step) bool { return s.Path == log.database || s.database == log.database }
		if slices.ContainsFunc(p.Steps, func(s Step) bool { return related(s) && s.Problem != nil }) {
			for i, s := range p.Steps {
				if related(s) && s.Problem == nil {
					p.Steps[i].Problem = errWithLog
				}
			}
		}
	}
}
