package store

import (
	"maps"
	"slices"

	"github.com/multidim-go/multidim/internal/catalog"
)

// PlanImport returns the catalog that importing data into an empty store would give.
func PlanImport(data []byte) (*catalog.Catalog, error) {
	root, err := parsePythonStore(data)
	im := newImporter(catalog.New(catalog.DefaultSettings(), nil))
	im.run(root)
	return catalog.New(im.catalog.Settings, slices.Collect(maps.Values(im.files))), err
}
