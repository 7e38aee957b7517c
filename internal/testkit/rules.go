package testkit

// The rules register their codes as they load. Linking them gives a test of any package the codes that the program has.
import _ "github.com/multidim-go/multidim/internal/rules"
