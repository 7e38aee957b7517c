package agent

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/learn"
)

// The skill's last line holds a checksum of the rest, so that init can tell an earlier version, which it may replace, from an edited one.
const skillSeal = "\n<!-- multidim init wrote this file, and updates it unless you edit it. %.8x -->\n"

// sealedSkill returns a version of the skill as it is installed.
func sealedSkill(skill string) string {
	return skill + fmt.Sprintf(skillSeal, sha256.Sum256([]byte(skill)))
}

func isOurSkill(content string) bool {
	last := strings.LastIndex(content, "\n<!--")
	return last >= 0 && sealedSkill(content[:last]) == content
}

func addSkill(f *settingsFile) error {
	if f.read != nil && !isOurSkill(f.text) {
		return hint.Errorf("it is not as multidim wrote it").Fix("to get the current remember skill, move it away")
	}
	f.text = sealedSkill(learn.Skill)
	return nil
}

// updateSkill brings the skill up to date if it is there, and as multidim wrote it.
func updateSkill(f *settingsFile) error {
	if isOurSkill(f.text) {
		f.text = sealedSkill(learn.Skill)
	}
	return nil
}

func removeSkill(f *settingsFile) error {
	if isOurSkill(f.text) {
		f.text, f.isSpent = "", true
	}
	return nil
}
