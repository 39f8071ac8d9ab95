package cli

import (
	"context"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"hearth/internal/agent"
	"hearth/internal/plain"
	"hearth/internal/session"
)

func sessionsCommand() *cobra.Command {
	c := &cobra.Command{Use: "sessions", Short: "List the project's sessions", Args: cobra.NoArgs}
	everywhere := c.Flags().Bool("all", false, "those of every project")
	c.RunE = inPlace(func(_ context.Context, p agent.Place, _ []string) error {
		all, err := listSessions(p, "", *everywhere)
		w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		defer w.Flush()
		for _, s := range all {
			title := ""
			for e, err := range session.Entries(s.Path, "prompt") {
				if err == nil && e.Prompt != nil {
					title = e.Prompt.Text
					break
				}
			}
			fmt.Fprintf(w, "%s\t%s\t%s\n", s.ID, s.Updated.Format("2006-01-02 15:04"), plain.Line(title, 60))
		}
		return failed(err)
	})
	return c
}
