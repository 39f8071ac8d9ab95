//go:build unix

package snapshot

import "testing"

func TestManyFilesAreChangedTogether(t *testing.T) {
	p := newProject(t)
	p.sh(`mkdir -p gone/deep locked edited; for i in $(seq 70); do for d in gone gone/deep locked edited; do echo $d $i >$d/$i; done; done
		ln edited/1 edited/twin; chmod 555 locked`)
	defer p.sh("chmod -R u+w .")
	before := p.picture()
	p.step(one, "rm -r gone; chmod 755 locked; rm locked/*; chmod 555 locked; for f in edited/*; do echo more >>$f; done")
	after := p.picture()
	p.undo(one)
	p.looksLike(before)
	p.redo(one)
	p.looksLike(after)
}
