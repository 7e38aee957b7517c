package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
)

// A client speaks just enough MCP to time a server without adding much of its own.
type client struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
	id  int
}

func connect(dir string, command ...string) *client {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	c := &client{cmd: cmd, in: must(cmd.StdinPipe()), out: bufio.NewReader(must(cmd.StdoutPipe()))}
	check(cmd.Start())
	c.request("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	must(fmt.Fprintln(c.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`))
	c.request("tools/list", "{}")
	return c
}

func (c *client) request(method, params string) string {
	c.id++
	must(fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.id, method, params))
	reply := must(c.out.ReadString('\n'))
	if !strings.Contains(reply, `"result"`) || strings.Contains(reply, `"isError":true`) {
		log.Panicf("%s: %s", method, reply)
	}
	return reply
}

func (c *client) call(tool string, arguments any) string {
	return c.request("tools/call", fmt.Sprintf(`{"name":"multidim_%s","arguments":%s}`, tool, must(json.Marshal(arguments))))
}

// memory returns VmRSS or VmHWM, in MiB.
func (c *client) memory(field string) float64 {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", c.cmd.Process.Pid)))), field+":")
	var kilobytes float64
	must(fmt.Sscan(rest, &kilobytes))
	return kilobytes / 1024
}

func (c *client) close() {
	check(c.cmd.Process.Kill())
	_ = c.cmd.Wait() // it was killed
}
