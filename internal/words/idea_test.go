package words_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/words"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func TestCompare(t *testing.T) {
	for likeness, pairs := range map[words.Likeness][][2]string{
		words.Same: {
			{"Move to PostgreSQL.", "move to postgrésql!"},
			{"total=net+tax", "total = net + tax"},
			{"lag<3", "lag < 3"},
			{"x≠y", "x != y"},
			{"Wait 10ms", "wait 10 ms"},
			{"Don't cache it", "Do not cache it"},
			{"Use the read-only replica", "Basically, use a read only replica"},
			{"Ca\u200brd char\u00adges", "Card charges"},
			{"ＦＵＬＬ width", "full width"},
			{"增加只读副本。", "增加 只读副本"},
			{"Set offset = -skew", "Set offset = –skew"},
			{"- Rehearse it first", "Rehearse it first..."},
			{"Why? It failed: twice!", "Why it failed, twice"},
			{"Pourquoi ? Il tombe : deux fois !", "Pourquoi il tombe deux fois"},
		},
		words.Near: {
			{"Stay on MySQL and add a replica", "Stay on MySQL and add a regional replica"},
			{"The cutover overruns its window", "The cutover overruns its window on Saturday"},
			{"Jobs pile up in the queue", "Job piles up in queues"},
		},
		words.Different: {
			{"Move to SQS", "Move to Kafka"},
			{"We retry failed charges at night", "We never retry failed charges at night"},
			{"Copy rows from the replica", "Copy rows to the replica"},
			{"Limit it to 10 Mb", "Limit it to 10 MB"},
			{"Draw 5 mW", "Draw 5 MW"},
			{"Shift by -3", "Shift by 3"},
			{"Wait .5 s", "Wait 5 s"},
			{"Setting offset = -skew double-billed an hour", "Setting offset = skew double-billed an hour"},
			{"A threshold of -.5 paged all night", "A threshold of .5 paged all night"},
			{"Billing -(net) lost a cent", "Billing (net) lost a cent"},
			{"Billing -$5 lost a cent", "Billing $5 lost a cent"},
			{"Billing total - tax lost a cent", "Billing total tax lost a cent"},
			{"Using i-- skipped a row", "Using i skipped a row"},
			{"Using n -= step skipped a row", "Using n = step skipped a row"},
			{"git branch -D lost a day", "git branch -d lost a day"},
			{"git checkout -- main lost a day", "git checkout main lost a day"},
			{"Using err := save() hid it", "Using err = save() hid it"},
			{"Using user?.name hid it", "Using user.name hid it"},
			{"Using limit ?? 10 hid it", "Using limit 10 hid it"},
			{"Using 1..n skipped a row", "Using 1...n skipped a row"},
			{"Using !!ready hid it", "Using !ready hid it"},
			{"Using name !~ /x/ hid it", "Using name ~ /x/ hid it"},
			{"Using if ! grep hid it", "Using if grep hid it"},
			{"Using !$ready hid it", "Using $ready hid it"},
			{"Deleting ../data cost a day", "Deleting ./data cost a day"},
			{"Sorting by _id hid it", "Sorting by id hid it"},
			{"Calling save! hid it", "Calling save hid it"},
			{`Matching \d hid it`, `Matching \D hid it`},
			{"Printing %M hid it", "Printing %m hid it"},
			{"Deleting .env cost a day", "Deleting env cost a day"},
			{"Pin ~1.4", "Pin 1.4"},
			{"Run it when !ready", "Run it when ready"},
			{"It held when x !∈ set", "It held when x ∈ set"},
			{"a && b", "a || b"},
			{"(x + y) * z", "x + y * z"},
			{"Write it in C++", "Write it in C#"},
			{"Charge $5", "Charge €5"},
			{"Scale to 10²", "Scale to 102"},
			{"Deploy to zone A first today", "Deploy to zone B first today"},
			{"Ledger polls invoices", "Invoices polls ledger"},
			{"我们每晚重试失败的扣款", "我们每晚不重试失败的扣款"},
		},
	} {
		for _, pair := range pairs {
			a, b := words.NewIdea(pair[0]), words.NewIdea(pair[1])
			if a.Compare(b) != likeness || b.Compare(a) != likeness {
				t.Errorf("%q and %q: got %d, want %d", pair[0], pair[1], a.Compare(b), likeness)
			}
		}
	}
}

// sentence draws a sentence without units, whose case would matter.
func sentence(t *rapid.T) []string {
	word := rapid.OneOf(
		rapid.StringMatching(`[ac-ln-zéüñçøж]{2,9}`),
		rapid.SampledFrom([]string{"the", "really", "from", "c++", "<", "!=", "&&", "(", ")", "42", "3.5", "副本", "straße"}))
	return append(rapid.SliceOfN(word, 1, 12).Draw(t, "words"), "queue")
}

func TestKeyIgnoresCaseSpacingAndUnicodeForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		original := sentence(t)
		var retyped strings.Builder
		for _, w := range original {
			if rapid.Bool().Draw(t, "upper") {
				w = strings.ToUpper(w)
			}
			retyped.WriteString(w + rapid.SampledFrom([]string{" ", "  ", "\t", "\n", "\u00a0", " \u200b"}).Draw(t, "space"))
		}
		form := rapid.SampledFrom([]norm.Form{norm.NFC, norm.NFD, norm.NFKC, norm.NFKD}).Draw(t, "form")
		if a, b := words.Key(strings.Join(original, " ")), words.Key(form.String(retyped.String())); a != b {
			t.Fatalf("%q is not %q", a, b)
		}
	})
}

func TestNegationMakesAnotherIdea(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		original := sentence(t)
		negation := rapid.SampledFrom([]string{"not", "no", "never", "without", "don't", "cannot", "pas", "nicht", "不"}).Draw(t, "negation")
		negated := slices.Insert(slices.Clone(original), rapid.IntRange(0, len(original)).Draw(t, "at"), negation)
		if words.NewIdea(strings.Join(original, " ")).Compare(words.NewIdea(strings.Join(negated, " "))) != words.Different {
			t.Fatalf("%q is taken for %q", negated, original)
		}
	})
}

func TestAnotherNumberMakesAnotherIdea(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := strings.Join(sentence(t), " "), strings.Join(sentence(t), " ")
		n := rapid.SliceOfNDistinct(rapid.IntRange(-2000, 2000), 2, 2, rapid.ID).Draw(t, "numbers")
		scale, unit := rapid.SampledFrom([]float64{1, 10, 100}).Draw(t, "scale"), rapid.SampledFrom([]string{"", "ms", " GB", "%"}).Draw(t, "unit")
		key := func(n int) string { return words.Key(fmt.Sprintf("%s %v%s %s", before, float64(n)/scale, unit, after)) }
		if key(n[0]) == key(n[1]) {
			t.Fatalf("%v share the key %q", n, key(n[0]))
		}
	})
}

func FuzzKey(f *testing.F) {
	for _, seed := range []string{"", "a", "Don't use C++ when lag ≠ -1.5 MB!", "\xff'", "十秒。", "[x] {y} `z", "TODO: see above", "= ."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if a, b := words.Key(s), words.Key(" "+s+"\n"); a != b {
			t.Errorf("padding changed %q to %q", a, b)
		}
		if weight := substance.NewClassifier(s, []string{s}).Classify(s); weight.Hollow() == (weight.StandIn == "" && weight.Filler == nil) {
			t.Errorf("%q is hollow without a reason, or has a reason and is not: %+v", s, weight)
		}
		if strings.ContainsAny(words.Slug(s, 4, true), `/\. `) || strings.Contains(text.Clip(s, 20), "\n") {
			t.Errorf("%q stays unsafe", s)
		}
		substance.IsPrompt(s, true)
	})
}
