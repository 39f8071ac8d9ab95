package sandbox

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const sandboxExec = "/usr/bin/sandbox-exec"

type seatbelt struct{}

func (seatbelt) probe() error {
	if out, err := exec.Command(sandboxExec, "-p", profile(&plan{restricted: true}), "/usr/bin/true").CombinedOutput(); err != nil {
		return fmt.Errorf("no sandbox: sandbox-exec cannot start one (%w: %s). Start Hearth outside any other sandbox", err, bytes.TrimSpace(out))
	}
	return nil
}

// Seatbelt can only refuse, not show one file in place of another. So hidden files keep their own
// size and time, and git learns of the view and the excludes from the environment.
func (seatbelt) prefix(p *plan, _ string) ([]string, error) {
	var views []string
	for _, h := range p.histories {
		views = append(views, h.view)
	}
	if len(views) > 0 {
		p.env.set("GIT_ALTERNATE_OBJECT_DIRECTORIES", strings.Join(views, ":"))
	}
	if len(p.excludes) > 0 { // Git takes one, so the outermost repository's is used.
		first := slices.MinFunc(p.excludes, func(a, b standIn) int { return len(a.path) - len(b.path) })
		p.env.configureGit("core.excludesFile", first.source)
		p.readable = append(p.readable, first.source)
	}
	return []string{sandboxExec, "-p", profile(p), "--"}, nil
}

// Other programs would act for the command, outside the sandbox, so only these services are reachable.
const restrictedServices = `(deny network*)
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
(deny appleevent-send lsopen job-creation signal)
(allow signal (target same-sandbox))
(deny mach-lookup)
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.bsd.dirhelper") (global-name "com.apple.system.logger") (global-name "com.apple.logd")
  (global-name "com.apple.system.notification_center"))
(deny file-write*)
(allow file-write* (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (literal "/dev/dtracehelper") (subpath "/dev/fd"))
`

// profile writes a plan in Seatbelt's language, where the last rule that matches wins.
func profile(p *plan) string {
	var b strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	rule := func(action, filter string, paths ...string) {
		for _, path := range paths {
			fmt.Fprintf(&b, "(%s (%s \"%s\"))\n", action, filter, quote.Replace(path))
		}
	}
	b.WriteString("(version 1)\n(allow default)\n")
	if p.restricted {
		b.WriteString(restrictedServices)
		rule("allow file-write*", "subpath", p.writable...)
	}
	rule("deny file-read-data file-write* file-link file-clone", "subpath", p.concealed...)
	rule("allow file-read-data", "subpath", p.readable...)
	rule("allow file-read-data file-write* file-link file-clone", "subpath",
		slices.DeleteFunc(slices.Clone(p.writable), func(dir string) bool { return !under(p.concealed, dir) })...)
	if p.temp != "" {
		rule("allow network-bind network-inbound network-outbound", "subpath", p.temp)
	}
	rule("deny file-write* file-link", "subpath", p.readOnly...)
	for _, s := range p.standIns {
		rule("deny file-read-data file-write* file-link file-clone", "subpath", s.path)
	}
	for _, h := range p.histories {
		rule("deny file-read-data file-write* file-link file-clone", "subpath", h.packDirs...)
		rule("allow file-read-data", "literal", h.packDirs...)
		rule("deny file-write*", "subpath", filepath.Join(h.store, "info"))
	}
	rule("deny file-write-unlink", "literal", parents(p.protected())...)
	return b.String()
}
