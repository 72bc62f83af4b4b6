package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/settings"
)

// clientFlags say how Claude Code would be started.
type clientFlags struct {
	settings.Options
	sources []string
}

func (f *clientFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Settings, "settings", "", "add a settings `file` or JSON, as claude does")
	flags.StringSliceVar(&f.sources, "setting-sources", nil, "load only this `list` of user, project, local")
	flags.StringArrayVar(&f.PluginDirs, "plugin-dir", nil, "add the plugin in this `folder`")
	flags.StringVar(&f.ManagedDir, "managed-dir", "", "take managed settings from this `folder`")
	flags.BoolVar(&f.Bare, "bare", false, "as claude --bare: only managed hooks")
}

// load reads the settings of a session started in the current folder.
func (f *clientFlags) load() (_ *settings.Layers, err error) {
	debug.SetGCPercent(400) // a command that ends within milliseconds need never collect
	o := f.Options
	if o.Dir, err = os.Getwd(); err == nil {
		o.Dir, err = filepath.EvalSymlinks(o.Dir) // as the client does
	}
	if err != nil {
		return nil, fmt.Errorf("%w; change to the project's folder", err)
	}
	if f.sources != nil {
		o.Sources = []settings.Source{}
	}
	for _, name := range f.sources {
		if !slices.Contains([]string{"user", "project", "local"}, name) {
			return nil, fmt.Errorf("there is no setting source %q; use user, project or local", name)
		}
		o.Sources = append(o.Sources, settings.Source(name))
	}
	paths := []*string{&o.ManagedDir}
	if !strings.HasPrefix(strings.TrimSpace(o.Settings), "{") {
		paths = append(paths, &o.Settings)
	}
	for i := range o.PluginDirs {
		paths = append(paths, &o.PluginDirs[i])
	}
	for _, path := range paths {
		if *path == "" {
			continue
		}
		if _, err := os.Stat(*path); err != nil {
			return nil, fmt.Errorf("%w; check the path", err)
		}
		if !filepath.IsAbs(*path) {
			*path = filepath.Join(o.Dir, *path)
		}
	}
	return trustedLayers(o), nil
}

// trustedLayers loads settings as the client sees them. Whatever runs hooks must ask for the approval.
func trustedLayers(o settings.Options) *settings.Layers {
	l := engine.New(o).Settings
	l.Untrusted = false
	return l
}
