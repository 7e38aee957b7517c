package markup

// Unparsed is a block's text at no cost: without comments, but perhaps still with
// its inline markup. It serves to count words and mentions, and to rule out that Text holds a label.
func (b *Block) Unparsed() string { return b.source }
