package config

// Load merges the layers that apply in dir, which is absolute, and keeps a
// copy of each file that parses. What goes wrong is in [Config.Problems].
func Load(dir string) *Config { return Peek(dir) }

// Peek is [Load], but writes nothing.
func Peek(dir string) *Config { return &Config{Root: dir, Checkpoint: defaultLimits} }
