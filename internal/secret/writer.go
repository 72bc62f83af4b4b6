package secret

import (
	"bytes"
	"io"
)

// A Writer masks a program's output as it comes. Call Flush after the last write.
type Writer struct {
	redactor *Redactor
	to       io.Writer
	held     []byte
}

// Writer returns a Writer that passes masked text on to w.
func (r *Redactor) Writer(w io.Writer) *Writer { return &Writer{redactor: r, to: w} }

// Write holds back a line until it has ended, and a private key until all its lines have.
func (w *Writer) Write(p []byte) (int, error) {
	const longestKey = 64 << 10
	w.held = append(w.held, p...)
	lineEnd := bytes.LastIndexByte(p, '\n')
	if lineEnd < 0 {
		return len(p), nil
	}
	whole := len(w.held) - len(p) + lineEnd + 1
	begun := bytes.LastIndex(w.held[:whole], []byte("-----BEGIN"))
	if begun >= 0 && whole-begun < longestKey && !bytes.Contains(w.held[begun:whole], []byte("-----END")) {
		return len(p), nil
	}
	return len(p), w.pass(whole)
}

// Flush passes on what is held back.
func (w *Writer) Flush() error { return w.pass(len(w.held)) }

func (w *Writer) pass(n int) error {
	_, err := io.WriteString(w.to, w.redactor.Mask(string(w.held[:n])))
	w.held = w.held[n:]
	return err
}
