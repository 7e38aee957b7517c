package lesson

// A lesson is noisy past these shares, since a needless question gets multidim
// switched off. Below noisyFrom firings a share says too little.
const (
	noisyCommits   = 0.05
	noisyDocuments = 0.03
	noisyFrom      = 5

	// Noise says that in words.
	Noise = "more than 5% of the commits or 3% of the documents"
)

// NoisyOnCommits reports whether a lesson fires on too many of the commits that were seen.
func NoisyOnCommits(fired, seen int) bool {
	return fired >= noisyFrom && float64(fired) > noisyCommits*float64(seen)
}

// NoisyOnDocuments reports whether a lesson, or one of its triggers, fires on too many of the documents.
func NoisyOnDocuments(fired, seen int) bool {
	return fired >= noisyFrom && float64(fired) > noisyDocuments*float64(seen)
}

// OftenOnCommits reports whether a lesson fires on over 2% of the commits. That is not noisy yet, but its author should look.
func OftenOnCommits(fired, seen int) bool { return fired >= noisyFrom && 50*fired > seen }
