package llm

import "unicode/utf8"

const (
	imageTokens = 1600 // about the most that a scaled image costs
	partTokens  = 12   // markup around a part
)

// Tokens estimates a text's length without a tokenizer, which differs by model anyway:
// source code runs at about 3.5 bytes a token, other scripts at a character.
func Tokens(text string) int {
	ascii, other := 0, 0
	for i := range len(text) {
		switch b := text[i]; {
		case b < utf8.RuneSelf:
			ascii++
		case utf8.RuneStart(b):
			other++
		}
	}
	return (2*ascii+6)/7 + other
}

// Tokens estimates the part's length.
func (p Part) Tokens() int {
	n := partTokens + Tokens(p.Text)
	switch {
	case p.Reasoning != nil:
		n += Tokens(p.Reasoning.Text)
	case p.Call != nil:
		n += Tokens(p.Call.Name) + Tokens(p.Call.Args)
	case p.Result != nil:
		n += Tokens(p.Result.Text) + imageTokens*len(p.Result.Images)
	case p.Image != nil:
		n += imageTokens
	}
	return n
}

// Tokens estimates the request's input.
func (r Request) Tokens() int {
	n := Tokens(r.System)
	for _, t := range r.Tools {
		n += partTokens + Tokens(t.Description) + Tokens(string(t.Schema))
	}
	for _, m := range r.Messages {
		for _, p := range m.Parts {
			n += p.Tokens()
		}
	}
	return n
}
