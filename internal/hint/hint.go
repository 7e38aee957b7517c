// Package hint gives an error its remedy. Every driver prints the two halves
// the same way: what went wrong and where, then "hint:" and what to do.
package hint

import (
	"errors"
	"fmt"
)

// Error is an error that knows its remedy.
type Error struct {
	err    error
	remedy string
}

func (e *Error) Error() string { return e.err.Error() }
func (e *Error) Unwrap() error { return e.err }

// Draft is an error that still lacks its remedy. It is no error itself, so the
// compiler refuses a call to Errorf that forgets Fix.
type Draft struct{ err error }

// Errorf says what went wrong and where, as fmt.Errorf does.
func Errorf(format string, args ...any) Draft {
	return Draft{fmt.Errorf(format, args...)}
}

// Fix says what to do about it.
func (d Draft) Fix(format string, args ...any) error {
	return &Error{err: d.err, remedy: fmt.Sprintf(format, args...)}
}

// Of returns the outermost remedy in err's chain, or "".
func Of(err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.remedy
	}
	return ""
}

// Text renders err and, on a line of its own, its remedy.
func Text(err error) string {
	if remedy := Of(err); remedy != "" {
		return err.Error() + "\nhint: " + remedy
	}
	return err.Error()
}
