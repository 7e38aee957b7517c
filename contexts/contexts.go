// Package contexts holds the built-in contexts, laid out like the contexts
// folder of any store.
package contexts

import "embed"

// Files has one folder for each context.
//
//go:embed */context.toml
var Files embed.FS
