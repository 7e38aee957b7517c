package text

import (
	"regexp"
	"sync"
)

// LazyRegexp compiles on first use, so that a server starts without the cost.
func LazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
