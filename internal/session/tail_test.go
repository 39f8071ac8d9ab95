package session

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestReadingFromTheEndAgreesWithReadingFromTheStart(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 12 {
		log := StoreIn(t.TempDir()).Create(Start{Root: "/p"})
		for range 1 + random.IntN(12) {
			log.Append(Entry{Prompt: &Prompt{Text: strings.Repeat("x", random.IntN(1<<random.IntN(17)))}})
		}
		held, last := InUse(log.Path()), log.State().Seq
		if log.Close(); !held || InUse(log.Path()) {
			t.Fatal("InUse does not follow the lock")
		}
		data, _ := os.ReadFile(log.Path())
		text := strings.ReplaceAll(string(data), "\n", []string{"\n", "\r\n", "\n\n"}[round%3]) + strings.Repeat("{torn", round%2*5000)
		if err := os.WriteFile(log.Path(), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var backward []int64
		for e, err := range Backward(log.Path()) {
			if err != nil {
				t.Fatal(err)
			}
			backward = append(backward, e.Seq)
		}
		slices.Reverse(backward)
		for after := range last + 1 {
			var since []int64
			for e := range Since(log.Path(), after) {
				since = append(since, e.Seq)
			}
			if len(backward) != int(last) || !slices.Equal(since, backward[after:]) {
				t.Fatalf("of %d entries, backward gives %v, and since %d gives %v", last, backward, after, since)
			}
		}
	}
}
