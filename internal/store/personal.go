package store

// PersonalIfAny returns the user's own store for reading beside a team's, or nil where
// there is no place for one, as on a machine without a home folder.
func PersonalIfAny() *Store {
	s, err := Personal()
	if err != nil {
		return nil
	}
	return s
}
