package gate

import "os"

// RunForPreCommit judges what the pre-commit framework is running its hooks on:
// the commit being made, a range of commits, or all files.
func RunForPreCommit(o Options) (*Result, error) {
	o.Base, o.Purpose = "HEAD", Committing
	if from, to := os.Getenv("PRE_COMMIT_FROM_REF"), os.Getenv("PRE_COMMIT_TO_REF"); from != "" && to != "" {
		o.Base, o.Rev = from, to
		return Run(o)
	}
	result, err := Run(o)
	// The framework does not say that it was given --all-files. But only git sets
	// this variable, and outside a commit an empty change can mean nothing else.
	if err == nil && result.Base != "" && result.Edits == 0 && os.Getenv("GIT_INDEX_FILE") == "" {
		o.Base = ""
		return Run(o)
	}
	return result, err
}
