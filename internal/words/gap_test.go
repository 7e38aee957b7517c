package words_test

import (
	"math/rand"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/words"
)

func indexOf(key string) *words.Index[string] {
	index := words.NewIndex[string](1)
	index.Add(words.Compile(key), key)
	return index
}

func TestAGapStaysWithinOneSentence(t *testing.T) {
	for _, c := range []struct {
		key, text string
		want      bool
	}{
		{"delete ... cluster", "Deleting the two old staging clusters", true},
		{"delete ... cluster", "delete cluster", true},
		{"delete … cluster", "We delete the\nold cluster.", true},
		{"delete ... cluster", "Delete what is idle, e.g. the v1.2 cluster in eu.example.com", true},
		{"delete ... cluster", "Delete the log. Then delete the cluster.", true},
		{"delete ... cluster", "Delete the log. The cluster stays.", false},
		{"delete ... cluster", `Delete the "log." The cluster stays.`, false},
		{"delete ... cluster", "Delete it? The cluster stays", false},
		{"delete ... cluster", "Delete the log\n\nThe cluster stays", false},
		{"delete ... cluster", "- delete the log\n- keep the cluster", false},
		{"delete ... cluster", "The cluster deletes its logs", false},
		{"drop ... column ... users", "Drop the email column of all users", true},
		{"drop ... column ... users", "Drop the users' column", false},
		{"skip ... rollback", "We skip the roll-back", true},
		{"skip ... roll back", "We skip the rollback", true},
		{"=delete ... cluster", "delete both clusters", false},
		{"删除 ... 集群", "删除旧的集群", true},
		{"删除 ... 集群", "删除日志。集群保留", false},
		{"test ./...", "go test ./...", true},
		{"main...HEAD", "main is behind HEAD", false},
	} {
		testkit.Equal(t, c.key+" in "+c.text, len(indexOf(c.key).Find(c.text)) > 0, c.want)
		testkit.Equal(t, c.key+" skimmed in "+c.text, len(indexOf(c.key).Skim(c.text)) > 0, c.want)
	}
	if words.Compile("delete ... cluster").Form() == words.Compile("delete ... table").Form() {
		t.Error("two triggers that differ after the gap have one form")
	}
}

func TestSkimCountsEachMatchOfALongTextOnce(t *testing.T) {
	const times = 20000
	for _, word := range []string{"cutover", "迁移"} {
		hits := indexOf(word).Skim(strings.Repeat("one **"+word+"**\n", times))
		testkit.Equal(t, "matches", len(hits), times)
		testkit.Equal(t, "the last line", hits[len(hits)-1].Line, times-1)
	}
	testkit.Equal(t, "beside addresses", len(indexOf("cutover").Skim("[The cutover](cutover.md), https://example.com/cutover")), 1)
}

func TestSkimmingMissesNoMatch(t *testing.T) {
	words := strings.Fields(`migration Migrating try tries tried use using used roll Rolled rollback back BACK cut cutover over e mail email
		sub domain subdomain run ran built build index indices café CAFE cafés c++ C# 1.4 s3 don't user's user’s 迁移 数据库迁移 ci CI ids id
		!= verify verification organize organisation ｄｎｓ dns up set setup go going went news new Straße strasse`)
	joints := []string{" ", " ", "-", "_", "/", "\n", ". ", "—", "\u00ad", "\u00a0", "‐"}
	random := rand.New(rand.NewSource(1))
	pick := func(from []string) string { return from[random.Intn(len(from))] }
	matched := 0
	for _, key := range append(words, "roll back", "cut-over", "=used", "set ... mail") {
		index := indexOf(key)
		for range 1000 {
			s := pick(words) + pick(joints) + pick(words) + pick(joints) + pick(words)
			found := len(index.Find(s)) > 0
			if found && len(index.Skim(s)) == 0 {
				t.Fatalf("%q matches %q, which skimming misses", key, s)
			}
			if found {
				matched++
			}
		}
	}
	if matched == 0 {
		t.Error("no text matched")
	}
}
