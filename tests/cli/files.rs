//! An output appears whole or not at all, and what is no regular file stays what it is.

use crate::grids::fill;
use crate::workspace::Workspace;
use std::fs;
#[cfg(unix)]
use {
    crate::running::Running,
    std::fs::Permissions,
    std::io,
    std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink},
};

/// A large input `in`, and an older output `out`.
fn with_older_output() -> Workspace {
    let here = Workspace::with("out", "older");
    here.put_bytes("in", fill("<e>\n").repeat(40_000));
    here
}

#[track_caller]
fn assert_untouched(here: &Workspace) {
    assert_eq!(here.names(), ["in", "out"]);
    assert!(here.bytes("out") == b"older");
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_older_file() {
    let here = with_older_output();
    for line in [
        "solve in -o out --report r.json",
        "solve in -o out -f golf",
        "solve in -o out -f npy",
        "augment in -o new.csv.gz",
        "augment in -f hrm -o set/train",
        "dedupe in -o out --dropped d.csv",
    ] {
        here.shell(&format!("ulimit -f 64; exec \"$0\" {line}")).exits(2).says("cannot write");
        assert_untouched(&here);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_output_gets_its_name_if_another_cannot_be_written() {
    let here = with_older_output();
    for line in [
        "solve in -o /dev/full --report out",
        "solve in -o out --report /dev/full",
        "dedupe in -o out --dropped /dev/full",
    ] {
        here.run(line).exits(2).says("cannot write /dev/full: No space left on device");
        assert_untouched(&here);
    }
}

#[test]
fn a_bad_path_leaves_the_older_file() {
    let (here, empty) = (with_older_output(), Workspace::new());
    for (line, message) in [
        ("solve in absent -o out", if cfg!(unix) { "absent: No such file" } else { "(os error 2)" }),
        (&format!("solve in '{}' -o out", empty.path("").display()), "Is a directory"),
        ("solve in -o out --report absent/r.json", "cannot write absent/r.json"),
        ("solve in -o new/", "cannot write new/"),
    ] {
        here.run(line).exits(2).says(message);
        assert_untouched(&here);
    }
}

#[test]
fn an_input_is_never_written_over() {
    let here = Workspace::with("in", "<e>\n");
    fs::hard_link(here.path("in"), here.path("hard")).unwrap();
    for line in [
        "solve in -o ./in",
        "solve in -o hard",
        "solve in --report in",
        "check --answers in -o in",
        "dedupe --against in --dropped in",
        "bench in --svg in",
    ] {
        here.run(line).exits(2).says("is also an input");
    }
    #[cfg(unix)]
    for line in ["ln -s in soft; \"$0\" solve in -o soft", "\"$0\" solve -o in < in", "\"$0\" solve in >> in"]
    {
        here.shell(line).exits(2).says("is also an input");
    }
    here.run("solve in -o new --report ./new").exits(2).says("is also another output");
    assert_eq!(here.text("in"), fill("<e>\n"));
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_stay_links() {
    let here = Workspace::with("old", "older");
    for (link, target) in [("to-old", "old"), ("to-new", "new")] {
        symlink(target, here.path(link)).unwrap();
        here.pipe("<e>\n", &format!("solve -o {link}")).exits(0);
        assert!(here.path(link).is_symlink() && here.text(target) == fill("<E>\n"));
    }
    symlink("loop", here.path("loop")).unwrap();
    here.run("solve old -o loop").exits(2).says("symbolic links");
    here.run("solve loop").exits(2).says("symbolic links");
}

#[cfg(unix)]
#[test]
fn fifos_and_devices_are_read_and_written_in_place() {
    let here = Workspace::with("in", "<e>\n");
    here.shell("mkfifo a b; cat in > a & \"$0\" solve a -o b & cat b; wait $!").exits(0).prints("<E>\n");
    assert!(here.path("b").metadata().unwrap().file_type().is_fifo());
    here.shell("{ echo first; \"$0\" solve in -o /dev/stdout; } > log").exits(0);
    assert_eq!(here.text("log"), fill("first\n<E>\n"));
    here.run("solve /dev/null -o /dev/null").exits(0);
}

#[cfg(unix)]
#[test]
fn a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode() {
    let here = Workspace::with("old", "older");
    fs::set_permissions(here.path("old"), Permissions::from_mode(0o604)).unwrap();
    here.shell("umask 027; \"$0\" solve -o old --report new").exits(0);
    assert_eq!(
        ["old", "new"].map(|name| here.path(name).metadata().unwrap().permissions().mode() & 0o777),
        [0o604, 0o640]
    );
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_is_quiet_unless_results_are_lost() {
    let here = with_older_output();
    let head = |line| {
        let mut run = Running::start(here.command(line));
        run.skip(100);
        run.0.stdout = None;
        run.end()
    };
    for line in ["solve in", "solve in -f npy", "generate -n 1000000000", "augment in --copies 1000000"] {
        assert_eq!(head(line).exits(0).err, "");
    }
    head("dedupe in -o out --dropped -").exits(2).says("cannot write <stdout>");
    assert_untouched(&here);
}

#[cfg(unix)]
#[test]
fn an_input_that_shrinks_leaves_the_older_file() {
    for mapping in ["", "--no-mmap"] {
        let here = with_older_output();
        // The pipe holds the run up until the input has shrunk.
        let mut run =
            Running::start(here.command(&format!("dedupe in --by text -j 1 -o out --dropped - {mapping}")));
        run.skip(1000);
        fs::File::options().write(true).open(here.path("in")).unwrap().set_len(82).unwrap();
        io::copy(run.0.stdout.as_mut().unwrap(), &mut io::sink()).unwrap();
        run.end().exits(2).says("shrank");
        assert_untouched(&here);
    }
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_owner_and_group() {
    use std::os::unix::fs::{MetadataExt, chown};
    let here = Workspace::with("out", "older");
    // Only root may give the file away. For anyone else, the owner to keep is their own.
    let _ = chown(here.path("out"), Some(4321), Some(1234));
    let owner = || here.path("out").metadata().map(|file| (file.uid(), file.gid())).unwrap();
    let before = owner();
    here.pipe("<e>\n", "solve -o out --sync --report report.json").exits(0);
    assert_eq!((owner(), here.text("out")), (before, crate::grids::fill("<E>\n")));
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_an_error_that_leaves_no_file() {
    let here = Workspace::new();
    for line in ["dedupe --by text", "augment --sample 1000000000"] {
        let script = format!("seq -f %081.0f 1000000000 | (ulimit -d 30000; $0 {line} -j 1 -o out.txt)");
        here.shell(&script).exits(2).says("lanedoku: out of memory");
        assert_eq!(here.names(), [""; 0]);
    }
}

#[test]
fn standard_input_and_output_may_be_files_but_not_the_same_one() {
    let here = Workspace::with("in", "<e>\n");
    let run = |output: &str| {
        let output = std::fs::OpenOptions::new().create(true).append(true).open(here.path(output)).unwrap();
        let mut command = here.command("solve -q");
        command
            .stdin(std::fs::File::open(here.path("in")).unwrap())
            .stdout(output)
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!([run("out"), run("in")], [Some(0), Some(2)]);
    assert_eq!([here.text("out"), here.text("in")], ["<E>\n", "<e>\n"].map(crate::grids::fill));
}
