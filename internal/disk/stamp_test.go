package disk_test

import (
	"testing"
	"time"

	"github.com/multidim-go/multidim/internal/disk"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestAStampIsTrustedOnlyOnceItsStepHasPassed(t *testing.T) {
	whole := time.Unix(1_800_000_000, 0)
	fine := whole.Add(123 * time.Microsecond)
	for _, c := range []struct {
		changed time.Time
		after   time.Duration
		want    bool
	}{{fine, time.Millisecond, false}, {fine, time.Second, true}, {whole, time.Second, false}, {whole, 3 * time.Second, true}, {fine, -time.Hour, false}} {
		testkit.Equal(t, c.after.String(), disk.Stamp{Changed: c.changed.UnixNano()}.Settled(c.changed.Add(c.after)), c.want)
	}
}
