// Package config reads snaphook's three layers of configuration.
package config

import "github.com/snaphook/snaphook/internal/guard"

// Config is the configuration in force in one folder.
type Config struct {
	Root        string // the project's root; the folder itself if it is in no project
	Off         []string
	AskInBypass bool
	Policy      guard.Policy
}

// Load merges the layers that apply in dir.
func Load(dir string) *Config { return &Config{Root: dir} }
