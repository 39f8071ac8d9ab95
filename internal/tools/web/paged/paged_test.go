package paged

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"hearth/internal/llm"
	"hearth/internal/tool"
)

func TestFirstFitsAndLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		var b strings.Builder
		for range 30 {
			b.WriteString(strings.Repeat([]string{"a", "word ", "中", "😀", "\n"}[random.IntN(5)], random.IntN(1500)))
		}
		env := tool.Env{Outputs: t.TempDir(), PageTokens: 700 + random.IntN(2000)}
		first, err := First(env, "x", b.String())
		files, _ := filepath.Glob(filepath.Join(env.Outputs, "*"))
		if err != nil || llm.Tokens(first) > env.PageTokens || len(files) != 1 {
			t.Fatalf("%d tokens for a page of %d, files %v, %v", llm.Tokens(first), env.PageTokens, files, err)
		}
		data, _ := os.ReadFile(files[0])
		kept := string(data)
		shown, _, _ := strings.Cut(first, "[Lines")
		if shown == "" || !strings.HasPrefix(kept, shown) || !utf8.Valid(data) || strings.ReplaceAll(kept, "\n", "") != strings.ReplaceAll(b.String(), "\n", "") {
			t.Fatal("the text changed")
		}
	}
}
