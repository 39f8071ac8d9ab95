package web

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
)

var here = &url.URL{Scheme: "https", Host: "a.example", Path: "/docs/start", User: url.UserPassword("me", "pw")}

const section = `<h2>Use <a href="#use" title="Link here"></a></h2>
<p>Call <code>f(&amp;lt;)</code> with a List&lt;T&gt; &amp; snake_case, as <a href="next" title="Next">shown</a>.
<img src="data:image/png;base64,AAAA" alt="dot"><img src="/plan.png" alt="Plan"></p>
<pre><code class="language-go">if a &lt; b {
	return
}</code></pre>
<table><tr><th>名称<th>Size<tr><td>甲<td>1</table>`

func TestReadable(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{`<title>Start</title><header>Site</header><nav><a href=/>Home</a></nav><main>` + section + `<script>x()</script></main><footer>Legal</footer>`,
			"# Start\n\n## Use\n\nCall `f(&lt;)` with a List<T> & snake_case, as [shown](https://a.example/docs/next). ![Plan](https://a.example/plan.png)\n\n" +
				"```go\nif a < b {\n\treturn\n}\n```\n\n| 名称 | Size |\n|---|---|\n| 甲 | 1 |"},
		{`<article>One</article><article>Two</article><footer>Legal</footer>`, "One\n\nTwo"},
		{`<main>Hi</main><p>The text is all outside the landmark.`, "Hi\n\nThe text is all outside the landmark."},
		{`<base href="/v2/"><nav><a href=a>Only links</a></nav>`, "[Only links](https://a.example/v2/a)"},
		{`<form><p>Some sites wrap everything in a form.</form>`, "Some sites wrap everything in a form."},
	} {
		if got, err := readable(t.Context(), c.source, here); err != nil || got != c.want {
			t.Errorf("got %v\n%s\nwant\n%s", err, got, c.want)
		}
	}
}

func BenchmarkReadable(b *testing.B) {
	for name, part := range map[string]string{"sections": section, "rows": "<tr><td>a<td><b>b</b>", "items": "<li><a href=x>item</a>"} {
		for _, size := range []int{500_000, 5_000_000} {
			source := map[string]string{"rows": "<table>", "items": "<ul>"}[name] + strings.Repeat(part, size/len(part))
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for b.Loop() {
					if _, err := readable(b.Context(), source, here); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
