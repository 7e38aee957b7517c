package text_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/text"
)

func TestDecodeAndInsert(t *testing.T) {
	const clean = "# Café “plan”\n\nCosts 5 €.\n"
	for name, saved := range testkit.AsSaved(clean) {
		source, err := text.Decode([]byte(saved))
		testkit.Must(t, err)
		testkit.Equal(t, name, strings.TrimSpace(source.Text), strings.TrimSpace(clean))
		want := testkit.AsSaved("# Café “plan”\n\nnaïve\nCosts 5 €.\n")[name]
		testkit.Equal(t, name+" with a line added", string(source.Insert(3, "naïve\n")), want)
	}
}

func TestInsertAtTheEndStartsANewLine(t *testing.T) {
	source, _ := text.Decode([]byte("café"))
	testkit.Equal(t, "file", string(source.Insert(99, "副\n")), "café\n副\n")
}

func TestBinaryIsNotText(t *testing.T) {
	if _, err := text.Decode([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")); !errors.Is(err, text.ErrNotUTF8) {
		t.Errorf("got %v", err)
	}
}
