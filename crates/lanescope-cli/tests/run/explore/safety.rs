//! Who may ask, what may be read, and how a job ends.

use std::fs;

use serde_json::json;

use super::{Answer, Explorer, program, text};
use crate::Folder;

const ENDLESS: &str = "kernel void k(volatile device int *x) { while (*x == 0) {} }";

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let explorer = Explorer::start(&Folder::new(), "");
    let (own, port) = (explorer.host.as_str(), explorer.host.strip_prefix("127.0.0.1:").unwrap());
    let json = "Content-Type: application/json\r\n";
    for (headers, status) in [
        (format!("Host: {own}\r\n{json}"), 200),
        (format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\n{json}"), 200),
        (format!("Host: other.example:{port}\r\n{json}"), 403),
        (format!("Host: 127.0.0.1.other.example:{port}\r\n{json}"), 403),
        (format!("Host: 127.0.0.1\r\n{json}"), 403),
        (json.to_owned(), 403),
        (format!("Host: {own}\r\nOrigin: http://other.example\r\n{json}"), 403),
        (format!("Host: {own}\r\nOrigin: http://127.0.0.1:1\r\n{json}"), 403),
        (format!("Host: {own}\r\nOrigin: null\r\n{json}"), 403),
        (format!("Host: {own}\r\nContent-Type: text/plain\r\n"), 403),
    ] {
        let answer = Answer::read(explorer.send("POST /api/stamps", &format!("{headers}Content-Length: 2\r\n"), "[]"));
        assert_eq!(answer.status, status, "{headers}");
    }
    for path in ["/", "/api/start", "/nothing"] {
        assert_eq!(Answer::read(explorer.send(&format!("GET {path}"), "Host: other.example\r\n", "")).status, 403);
    }
    assert!(explorer.get("/").head.contains("default-src 'none'"));
    assert_eq!(explorer.get("/../Cargo.toml").status, 404);
}

#[cfg(target_os = "linux")]
#[test]
fn it_listens_on_the_loopback_address_only() {
    let explorer = Explorer::start(&Folder::new(), "");
    let port: u16 = explorer.host.rsplit(':').next().unwrap().parse().unwrap();
    let table = fs::read_to_string("/proc/net/tcp").unwrap();
    let listening = table.lines().map(|row| row.split_whitespace().collect::<Vec<_>>()).filter(|row| row[3] == "0A");
    let addresses: Vec<_> = listening.filter_map(|row| row[1].strip_suffix(&format!(":{port:04X}"))).collect();
    assert_eq!(addresses, ["0100007F"]);
}

#[test]
fn only_the_folders_of_the_command_line_are_read() {
    let folder = Folder::new();
    for name in ["project/deep", "project/.hidden", "library", "project-other"] {
        fs::create_dir_all(folder.path(name)).unwrap();
    }
    let allowed = ["project/a.h", "project/deep/b.h", "library/c.h"];
    let mut refused = vec!["secret.h", "project-other/d.h", "project/.hidden/e.h", "project/../secret.h", "absent.h"];
    for name in allowed.iter().chain(&refused[..3]) {
        folder.write(name, "#error the file was read");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../secret.h", folder.path("project/link.h")).unwrap();
        std::os::unix::fs::symlink("..", folder.path("project/up")).unwrap();
        refused.extend(["project/link.h", "project/up/secret.h"]);
    }
    folder.write("project/main.comp", "#version 450\nvoid main() {}");
    let explorer = Explorer::start(&folder, "project/main.comp -I library");
    for (path, is_allowed) in allowed.iter().map(|it| (it, true)).chain(refused.iter().map(|it| (it, false))) {
        let absolute = folder.path(path).display().to_string();
        for (tab, start) in [("a.comp", "#version 450\n"), ("a.metal", "")] {
            for spelling in [path, absolute.as_str()] {
                // A link can name any folder to search, and that allows nothing.
                let mut program = program(tab, &format!("{start}#include \"{spelling}\"\n"));
                program["flags"]["include"] = json!([folder.path(""), "/"]);
                let answer = explorer.compile(&program).to_string();
                assert_eq!(answer.contains("the file was read"), is_allowed, "{spelling}: {answer}");
                assert_eq!(answer.contains("the explorer reads only"), !is_allowed, "{spelling}: {answer}");
            }
        }
        assert_eq!(explorer.job(&json!({ "job": "read", "name": path }))["tab"].is_object(), is_allowed, "{path}");
        assert_eq!(Answer::read(explorer.post("stamps", &json!([path]))).json()[0] != "", is_allowed, "{path}");
        let ran = explorer
            .run(&program("a.metal", "kernel void k(device char *x) { *x = 1; }"), &json!({ "data": { "x": path } }));
        assert_eq!(ran["results"].is_array(), is_allowed, "{path}: {ran}");
    }
}

#[test]
fn a_module_cannot_have_a_file_quoted_by_naming_it() {
    let folder = Folder::new();
    folder.write("secret.comp", "the file was read\n".repeat(20));
    folder.write("a.comp", "#version 450\nlayout(binding = 0) buffer B { int x[]; };\nvoid main() { x[-x[1]] = 1; }");
    let listing = folder.run("compile a.comp -g").text().replace("a.comp", "secret.comp");
    let (before, rest) = listing.split_once("OpSource").unwrap();
    let without_text = format!("{before}{}", &rest[rest.find("OpName").unwrap()..]);
    let ran =
        Explorer::start(&folder, "").run(&program("a.spvasm", &without_text), &json!({ "data": { "x": "i32:9,9" } }));
    assert_eq!(ran["findings"][0]["sides"][0]["mark"]["file"], "a.spvasm", "{ran}");
    assert!(!ran.to_string().contains("the file was read"));
}

#[test]
fn a_request_past_the_limit_is_refused_before_it_is_read() {
    let explorer = Explorer::start(&Folder::new(), "");
    let headers = format!("Host: {}\r\nContent-Type: application/json\r\nContent-Length: 50331649\r\n", explorer.host);
    let answer = Answer::read(explorer.send("POST /api/job", &headers, ""));
    assert_eq!((answer.status, answer.body.as_str()), (413, "a request may have 48 MiB\n"));
    let answer = explorer.compile(&program("a.comp", &" ".repeat(17 << 20)));
    assert!(text(&answer["error"]).contains("at most 16 MiB"));
}

#[test]
fn an_endless_kernel_ends_at_the_limit_on_steps() {
    let launch = json!({ "groups": [1, 1, 1], "local": [1, 1, 1], "data": { "x": "zeros:4" } });
    let job = json!({ "job": "run", "program": program("a.metal", ENDLESS), "launch": launch });
    assert_eq!(Explorer::start(&Folder::new(), "").job(&job)["findings"][0]["kind"], "step-limit");
}

#[cfg(target_os = "linux")]
#[test]
fn a_job_has_a_limit_on_memory_and_ends_with_its_request_or_its_server() {
    use std::time::Duration;

    fn until<T>(mut found: impl FnMut() -> Option<T>) -> T {
        let attempt = |_| found().ok_or_else(|| std::thread::sleep(Duration::from_millis(10))).ok();
        (0..2000).find_map(attempt).expect("it did not happen")
    }

    let mut explorer = Explorer::start(&Folder::new(), "");
    let source = "kernel void k(volatile device int *x) { for (int i = 0; i < 100000; i++) x[1] = *x; }";
    let launch = json!({ "groups": [1_000_000, 1, 1], "local": [1024, 1, 1], "data": { "x": "zeros:8" } });
    let job = json!({ "job": "run", "program": program("a.metal", source), "launch": launch });
    let children = format!("/proc/{0}/task/{0}/children", explorer.process.id());
    for kills_server in [false, true] {
        let request = explorer.post("job", &job);
        let worker = until(|| {
            let worker = fs::read_to_string(&children).unwrap().split_whitespace().last()?.to_owned();
            let limits = fs::read_to_string(format!("/proc/{worker}/limits")).ok()?;
            limits.lines().any(|row| row.starts_with("Max data size") && row.contains(" 4294967296 ")).then_some(worker)
        });
        assert_eq!(explorer.compile(&program("a.metal", ENDLESS))["built"], true);
        let is_running = || fs::read_to_string(format!("/proc/{worker}/stat")).is_ok_and(|it| !it.contains(") Z "));
        assert!(is_running());
        if kills_server {
            explorer.process.kill().unwrap();
        } else {
            drop(request);
        }
        until(|| (!is_running()).then_some(()));
        // An idle server collects what has ended when it is next woken.
        let is_collected = || explorer.get("/").status == 200 && fs::read_to_string(&children).unwrap().is_empty();
        until(|| (kills_server || is_collected()).then_some(()));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_job_that_runs_out_of_memory_is_an_error_and_the_server_goes_on() {
    let folder = Folder::new();
    let mut command = std::process::Command::new("sh");
    command.args(["-c", "ulimit -d 200000 && exec \"$0\" explore --no-open --port 0", env!("CARGO_BIN_EXE_lanescope")]);
    let explorer = Explorer::watch(command.current_dir(folder.path("")).stdout(std::process::Stdio::piped()));
    let source = "#version 450
        layout(local_size_x = 1000) in;
        layout(binding = 0) buffer B { int x[]; };
        void main() { x[gl_GlobalInvocationID.x] = 1; }";
    let launch = json!({ "groups": [16_000, 1, 1], "checks": ["check"], "data": { "x": "zeros:64000000" } });
    let answer = explorer.job(&json!({ "job": "run", "program": program("a.comp", source), "launch": launch }));
    assert!(text(&answer["error"]).contains("more memory than the explorer gives"), "{answer}");
    assert_eq!(explorer.compile(&program("a.comp", source))["built"], true);
}

#[test]
fn a_busy_port_or_a_file_that_cannot_be_read_is_refused() {
    let folder = Folder::new();
    let explorer = Explorer::start(&folder, "");
    let port = explorer.host.rsplit(':').next().unwrap();
    let busy = format!("cannot listen on port {port}: another program is using it");
    folder.run(&format!("explore --no-open --port {port}")).with_status(1).saying(&busy).saying("--port");
    folder.run("explore --no-open absent.comp").with_status(1).saying("absent.comp: error: cannot read this file");
    folder.run("explore --no-open examples").with_status(1).saying("it is no regular file");
    folder.run("explore --no-open -").with_status(2).saying("paste");
}
