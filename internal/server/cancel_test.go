package server_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
)

func TestACancelledLearnGetsNoReplyAndMakesNoCommit(t *testing.T) {
	repo, signs := testkit.NewStore(t), testkit.Folder(t)
	head := repo.Head()
	wait := fmt.Sprintf("touch '%s'; until [ -e '%s' ]; do sleep 0.01; done", signs.Path("began"), signs.Path("go on"))
	cmd := testkit.WithGitStep(t, "check-ignore", wait, "serve")
	cmd.Dir = repo.Dir
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	testkit.Must(t, errors.Join(inErr, outErr, cmd.Start()))
	replies := bufio.NewReader(out)
	ask := func(lines ...string) string {
		fmt.Fprintln(in, strings.Join(lines, "\n"))
		reply, err := replies.ReadString('\n')
		testkit.Must(t, err)
		return reply
	}
	cancel := func(id string) string {
		return `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":` + id + `}}`
	}
	ask(initialize, toolCall(2, "learn", strings.ReplaceAll(testkit.JSON(t, lesson("a")), "\n", "")))
	signs.WaitFor("began")
	testkit.Contains(t, ask(cancel("2"), cancel(`"3"`), request(3, "ping", "{}")), `"id":3`)
	testkit.Contains(t, ask(cancel("3"), request(3, "ping", "{}")), `"id":3`) // too late, so the id is free again
	signs.Write("go on", "")
	testkit.Must(t, in.Close())
	rest, err := io.ReadAll(replies)
	testkit.Must(t, errors.Join(err, cmd.Wait()))
	testkit.Equal(t, "replies, and the state", string(rest)+repo.Head()+repo.Status(), head)
}
