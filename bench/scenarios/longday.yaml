# Fourteen prompts on other packages than workday's, in four sittings with an hour or more between them.
packages: [go/token, go/constant, go/build/constraint, encoding/ascii85, encoding/xml, container/heap, container/ring, net/textproto, html, image/color]
setup: |
  rm -r html/template color/palette
  printf '# kit\n\nBuilding blocks of the build and report services.\n\nBefore pushing, run `go test -short ./...`.\n' >README.md
bugs:
  - {edit: heap/heap.go, old: "j2 < n && h.Less(j2, j1)", new: "j2 < n-1 && h.Less(j2, j1)"}
  - {edit: ascii85/ascii85.go, old: "v == 0 && len(src) >= 4", new: "v == 0 && len(src) > 4"}
  - {edit: textproto/reader.go, old: "for n >= 0 && (s[n] == ' ' || s[n] == '\\t') {", new: "for n >= 0 && s[n] == ' ' {"}
  - {edit: textproto/reader.go, old: "len(line) > 0 && line[0] == '.'", new: "len(line) > 1 && line[0] == '.'"}
  - {edit: html/escape.go, old: "0x80 <= x && x <= 0x9F", new: "0x80 < x && x <= 0x9F"}
  - {edit: token/position.go, old: "if a[h] <= x {", new: "if a[h] < x {"}
  - {edit: xml/xml.go, old: "if quote < 0 && b0 == ']' && b1 == ']'", new: "if b0 == ']' && b1 == ']'"}
turns:
  - prompt: Header values from the old gateway arrive with a tab at the end, and lookups on them fail. Find out where it should be dropped and fix it.
    steps:
      - - {run: "git status --short && ls", need: [textproto]}
        - {grep: "[tT]rim", in: textproto, need: ["func trim(s []byte) []byte {"]}
      - - {read: textproto/reader.go}
      - - {run: "go test ./textproto", need: ["--- FAIL: TestReadMIMEHeaderTrimContinued", "--- FAIL: TestReadDotLines"]}
      - - {read: textproto/reader_test.go, at: "func TestReadMIMEHeaderTrimContinued(", lines: 45}
      - - {edit: textproto/reader.go, old: "for n >= 0 && s[n] == ' ' {", new: "for n >= 0 && (s[n] == ' ' || s[n] == '\\t') {"}
      - - {run: "go test -v -run MIME ./textproto", need: ["ok kit/textproto"]}

  - pause: 70s
    prompt: You saw a second failure there, about dot lines. Is that why the news client hangs at the end of an article?
    steps:
      - - {read: textproto/reader_test.go}
      - - {read: textproto/writer.go}
        - {read: textproto/reader.go, at: "func (r *Reader) ReadDotLines(", lines: 45}
      - - {edit: textproto/reader.go, old: "len(line) > 1 && line[0] == '.'", new: "len(line) > 0 && line[0] == '.'"}
      - - {run: "go test -v ./textproto", need: ["ok kit/textproto"]}
      - - {run: "git diff textproto", need: ["len(line) > 0 && line[0] == '.'"]}

  - pause: 2m
    prompt: We copy header maps by hand all over the place. Give MIMEHeader a Clone method that shares nothing with the original, and test it.
    steps:
      - - {read: textproto/header.go}
        - {read: textproto/header_test.go}
      - - write: textproto/clone.go
          new: |
            package textproto

            import "slices"

            // Clone returns a copy of h that shares no values with it, or nil if h is nil.
            func (h MIMEHeader) Clone() MIMEHeader {
            	if h == nil {
            		return nil
            	}
            	c := make(MIMEHeader, len(h))
            	for key, values := range h {
            		c[key] = slices.Clone(values)
            	}
            	return c
            }
      - - write: textproto/clone_test.go
          new: |
            package textproto

            import "testing"

            func TestCloneSharesNothing(t *testing.T) {
            	h := MIMEHeader{"Accept": {"text/plain"}}
            	c := h.Clone()
            	c["Accept"][0] = "text/html"
            	c.Add("Via", "gateway")
            	if len(h) != 1 || h.Get("Accept") != "text/plain" {
            		t.Errorf("the original became %v", h)
            	}
            }
      - - {run: "go test -v -run Clone ./textproto", need: ["--- PASS: TestCloneSharesNothing"]}
      - - {run: "gofmt -l textproto; go doc ./textproto MIMEHeader", need: ["func (h MIMEHeader) Clone() MIMEHeader"]}
      - - {run: "git add textproto && git commit -m 'textproto: trim tabs, end at a lone dot, add Clone'", need: ["3 files changed"]}

  - pause: 65m
    prompt: The linter reports line 0 for anything at the very start of a file, and the wrong line for the first column elsewhere. Can you track that down?
    steps:
      - - {glob: "token/*.go", need: [position.go, position_test.go]}
        - {grep: "searchInts|searchLineInfos", in: token, need: ["func searchInts(a []int, x int) int {"]}
      - - {read: token/position.go}
      - - {run: "go test ./token", need: ["--- FAIL: TestPositions", "got line = 0; want 1", "--- FAIL: TestLineStart"]}
      - - {read: token/position_test.go}
      - - {edit: token/position.go, old: "if a[h] < x {", new: "if a[h] <= x {"}
      - - {run: "go test -v ./token", need: ["ok kit/token"]}
      - - {run: "git diff token", need: ["if a[h] <= x {"]}

  - pause: 90s
    prompt: How does a file set find the file for a position once there are thousands of files? I want to know if it is safe to call from many goroutines.
    steps:
      - - {read: token/tree.go}
      - - {grep: "mutex|atomic", in: token, need: ["s.mutex.RLock()"]}
      - - {read: token/serialize.go}
        - {read: token/tree_test.go}
      - - {run: "go test -v -run Race ./token", need: ["--- PASS: TestFileSetRace2"]}

  - pause: 4m
    prompt: The scheduler now and then runs a late job before an urgent one. It keeps them in our heap package.
    steps:
      - - {read: heap/heap.go}
        - {run: "go test ./heap", need: ["--- FAIL: TestInit1", "heap invariant invalidated"]}
      - - {read: heap/heap_test.go}
      - - {edit: heap/heap.go, old: "j2 < n-1 && h.Less(j2, j1)", new: "j2 < n && h.Less(j2, j1)"}
      - - {run: "go test -v -count=5 ./heap", need: ["ok kit/heap"]}
      - - {run: "git commit -m 'heap: look at the last child too' heap && git commit -m 'token: a line starts at its own offset' token", need: ["heap: look at", "token: a line starts"]}

  - pause: 45s
    prompt: The same service walks a ring with Do and cannot stop early. Add an All iterator.
    steps:
      - - {read: ring/ring.go}
        - {read: ring/ring_test.go}
      - - write: ring/iter.go
          new: |
            package ring

            import "iter"

            // All yields the value of each element, in forward order from r.
            func (r *Ring) All() iter.Seq[any] {
            	return func(yield func(any) bool) {
            		if r == nil || !yield(r.Value) {
            			return
            		}
            		for p := r.Next(); p != r && yield(p.Value); p = p.next {
            		}
            	}
            }
      - - write: ring/iter_test.go
          new: |
            package ring

            import (
            	"slices"
            	"testing"
            )

            func TestAllVisitsEachElementOnce(t *testing.T) {
            	for n := range 5 {
            		if got := len(slices.Collect(New(n).All())); got != n {
            			t.Errorf("a ring of %d gave %d values", n, got)
            		}
            	}
            }
      - - {run: "go test -v ./ring", need: ["--- PASS: TestAllVisitsEachElementOnce", "ok kit/ring"]}
      - - {run: "git add ring && git commit -m 'ring: add All'", need: ["2 files changed"]}

  - pause: 75m
    prompt: A supplier's feed is rejected with "unescaped ]]> not in CDATA section", but other parsers take it. The text is inside an attribute.
    steps:
      - - {grep: "CDATA", in: xml, need: ["unescaped ]]> not in CDATA section"]}
      - - {read: xml/xml.go, at: "func (d *Decoder) rawToken(", lines: 380}
      - - {read: xml/xml.go, at: "func (d *Decoder) text(", lines: 200}
      - - {run: "go test -short -run 'Issue|Token|Syntax' ./xml", need: ["--- FAIL: TestIssue68387"]}
      - - {read: xml/xml_test.go, at: "func TestIssue68387(", lines: 60}
      - - {edit: xml/xml.go, old: "if b0 == ']' && b1 == ']'", new: "if quote < 0 && b0 == ']' && b1 == ']'"}
      - - {run: "go test -short -v -run 'Issue|Token|Syntax' ./xml", need: ["ok kit/xml"]}
      - - {run: "git diff xml", need: ["if quote < 0 && b0 == ']'"]}

  - pause: 3m
    prompt: Since we take feeds from outside, what keeps a very deeply nested one from taking the service down, and how are fields matched to elements?
    steps:
      - - {grep: "[dD]epth", in: xml, need: ["maxUnmarshalDepth"]}
      - - {read: xml/read.go}
      - - {read: xml/typeinfo.go}
      - - {grep: "^func Test", in: xml/read_test.go, need: ["func TestUnmarshalFeed(t *testing.T) {"]}
      - - {read: xml/read_test.go, at: "func TestCVE202228131(", lines: 70}

  - pause: 100s
    prompt: In the same feeds, prices written with the numeric entity 128 lose their euro sign when we unescape the HTML.
    steps:
      - - {read: html/escape.go}
        - {run: "go test ./html", need: ["--- FAIL: TestUnescape", numericEnds]}
      - - {read: html/escape_test.go}
      - - {edit: html/escape.go, old: "0x80 < x && x <= 0x9F", new: "0x80 <= x && x <= 0x9F"}
      - - {run: "go test -v ./html", need: ["ok kit/html"]}
      - - {run: "git commit -m 'html: map entity 128 to the euro sign' html && git commit -m 'xml: allow ]]> in attributes' xml", need: ["html: map entity", "xml: allow"]}

  - pause: 62m
    prompt: For the build dashboard I need the list of tags that a build constraint mentions, sorted and without repeats. Add that to the constraint package.
    steps:
      - - {glob: "constraint/*.go", need: [expr.go, vers.go]}
      - - {read: constraint/expr.go}
        - {read: constraint/vers.go}
      - - {read: constraint/expr_test.go}
      - - write: constraint/tags.go
          new: |
            package constraint

            import "slices"

            // Tags returns the tags that x mentions, sorted and without repeats.
            func Tags(x Expr) []string {
            	var tags []string
            	// Eval visits every tag, whatever the answers.
            	x.Eval(func(tag string) bool {
            		tags = append(tags, tag)
            		return true
            	})
            	slices.Sort(tags)
            	return tags
            }
      - - write: constraint/tags_test.go
          new: |
            package constraint

            import (
            	"slices"
            	"testing"
            )

            func TestTags(t *testing.T) {
            	x, err := Parse("//go:build linux && !cgo || darwin && cgo")
            	if err != nil {
            		t.Fatal(err)
            	}
            	if got := Tags(x); !slices.Equal(got, []string{"cgo", "darwin", "linux"}) {
            		t.Errorf("Tags = %v", got)
            	}
            }
      - - {run: "go test ./constraint", need: ["--- FAIL: TestTags", "Tags = [cgo cgo darwin linux]"]}
      - - {edit: constraint/tags.go, old: "\treturn tags\n", new: "\treturn slices.Compact(tags)\n"}
      - - {run: "go test -v ./constraint", need: ["ok kit/constraint"]}

  - pause: 2m30s
    prompt: The dashboard also folds constant expressions. When does the constant package stop being exact, and what happens on overflow?
    steps:
      - - {grep: "prec|maxExp|unknownVal\\{\\}", in: constant/value.go, need: ["const prec = 512"]}
      - - {read: constant/value.go, at: "const prec = 512", lines: 420}
      - - {read: constant/value.go, at: "func BinaryOp(", lines: 220}
      - - {read: constant/value_test.go, at: "var opTests", lines: 170}

  - pause: 5m30s
    prompt: Run everything and fix whatever is still red.
    steps:
      - - {run: "go test -short ./...", need: ["--- FAIL: TestEncode", "FAIL kit/ascii85", "ok kit/xml"]}
      - - {read: ascii85/ascii85.go}
        - {read: ascii85/ascii85_test.go}
      - - {edit: ascii85/ascii85.go, old: "v == 0 && len(src) > 4", new: "v == 0 && len(src) >= 4"}
      - - {run: "go test -v ./ascii85", need: ["ok kit/ascii85"]}
      - - {run: "go test -short ./...", need: ["ok kit/ascii85", "ok kit/color", "ok kit/token"]}

  - pause: 30s
    prompt: Mention today's three additions in the README and commit what is left.
    steps:
      - - {read: README.md}
        - {run: "git status --short && git log --oneline", need: [constraint/tags.go, "ring: add All"]}
      - - edit: README.md
          old: "Before pushing,"
          new: "Beyond the standard library: `constraint.Tags`, `Ring.All` and `MIMEHeader.Clone`.\n\nBefore pushing,"
      - - {run: "git add constraint && git commit -m 'constraint: add Tags' && git commit -m 'ascii85: shorten a last group of zeros' ascii85 && git commit -am 'docs: list the additions'", need: ["docs: list the additions"]}
      - - {run: "git status && git log --stat --oneline -9", need: ["constraint: add Tags", "heap: look at the last child too"]}
check: go test -short ./... && test -z "$(git status --porcelain)" && test "$(git rev-list --count HEAD)" = 10
