//! A block's layout for people to read.

use std::fmt::Write;

use super::Member;

/// One line for each member and each gap, under a line of headings.
pub fn table(members: &[Member]) -> String {
    let mut rows = vec![["offset", "size", "type", "name", ""].map(str::to_owned)];
    add_rows(members, 0, &mut rows);
    let [offsets, sizes, types, names] =
        [0, 1, 2, 3].map(|column| rows.iter().map(|row| row[column].chars().count().min(60)).max().unwrap_or(0));
    rows.iter().fold(String::new(), |mut text, [offset, size, type_name, name, remark]| {
        let line = format!("{offset:>offsets$}  {size:>sizes$}  {type_name:types$}  {name:names$}  {remark}");
        let _ = writeln!(text, "{}", line.trim_end());
        text
    })
}

fn add_rows(members: &[Member], depth: usize, rows: &mut Vec<[String; 5]>) {
    let (mut end, indent) = (None, "  ".repeat(depth));
    for member in members {
        if let Some(end) = end.filter(|&end| end < member.offset) {
            let gap = member.offset - end;
            rows.push([
                u64::to_string(&end),
                gap.to_string(),
                String::new(),
                format!("{indent}(padding)"),
                String::new(),
            ]);
        }
        let size = member.size.map(|size| size.to_string()).unwrap_or_default();
        rows.push([
            member.offset.to_string(),
            size,
            member.type_name.clone(),
            format!("{indent}{}", member.name),
            remark(member),
        ]);
        add_rows(&member.members, depth + 1, rows);
        end = member.size.map(|size| member.offset.saturating_add(size));
    }
}

fn remark(member: &Member) -> String {
    let array = member.stride.map(|stride| match member.padding {
        0 => format!("stride {stride}"),
        padding => format!("stride {stride}, with {padding} bytes of padding after each element"),
    });
    let lines = if member.is_row_major { "rows" } else { "columns" };
    let matrix = member.matrix_stride.map(|stride| format!("{lines} are {stride} bytes apart"));
    array.into_iter().chain(matrix).collect::<Vec<_>>().join("; ")
}
