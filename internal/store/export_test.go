package store

import "github.com/multidim-go/multidim/internal/catalog"

// PlanImport returns the catalog that importing data into an empty store would give.
func PlanImport(data []byte) (*catalog.Catalog, error) {
	root, err := parsePythonStore(data)
	im := importer{catalog: catalog.New(catalog.DefaultSettings(), nil), files: map[string][]byte{}}
	im.run(root)
	return im.catalog, err
}
