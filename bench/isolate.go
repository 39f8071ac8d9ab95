package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
)

const isolatedVar = "HEARTH_BENCH_ISOLATED"

func isolated() bool { return os.Getenv(isolatedVar) != "" }

// isolate runs this program again, with Hearth on its PATH, in namespaces of its own. Their
// network is loopback alone, and no process in them outlives the benchmark.
func isolate() error {
	bin, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(bin)
	if err := provide(filepath.Join(bin, "hearth")); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	args := []string{"--net", "--pid", "--mount-proc", "--kill-child"}
	if os.Getuid() != 0 {
		args = append(args, "--map-root-user")
	}
	// The shell stays as process 1, to reap orphans.
	args = append(args, "bash", "-c", `PATH=$PATH:/usr/sbin:/sbin ip link set lo up && "$@"; exit`, "-", self)
	cmd := exec.Command("unshare", append(args, os.Args[1:]...)...)
	cmd.Env = append(os.Environ(), isolatedVar+"=1", "PATH="+bin+":"+os.Getenv("PATH"))
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-stop
		_ = cmd.Process.Kill()
	}()
	return cmd.Wait()
}

// provide puts the Hearth that is to be measured at path.
func provide(path string) error {
	if *hearth != "" {
		given, err := filepath.Abs(*hearth)
		if err == nil {
			_, err = exec.LookPath(given)
		}
		if err != nil {
			return fmt.Errorf("-hearth: %w", err)
		}
		return os.Symlink(given, path)
	}
	build := exec.Command("go", "build", "-o", path, "./cmd/hearth")
	build.Dir, build.Env = "..", append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building Hearth (run this in bench/, or pass -hearth): %w\n%s", err, out)
	}
	return nil
}
