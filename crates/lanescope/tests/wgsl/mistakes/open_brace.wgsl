fn f() {
    _ = subgroupElect(); // error: the file ends here
