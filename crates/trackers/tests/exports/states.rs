//! A site's own states, and what a closing date says.

use super::*;

#[test]
fn a_sites_own_state_is_open_where_the_table_would_show_a_resolution() {
    let table =
        "Summary,Issue id,Status,Resolution\na,1,Patch Available,\nb,2,Shipped,Fixed\nc,3,Parked,Later\n";
    assert_eq!(outline(&reports(table)), ["1 open", "2 fixed", "3 closed"]);
    assert_eq!(outline(&reports("id,title,status\n1,a,Patch Available\n")), ["1"]);
}

#[test]
fn a_state_may_go_on_to_say_more() {
    let status = |state| outline(&reports(format!("id,title,status\n1,a,{state}\n"))).remove(0);
    assert_eq!(
        [
            "closed-fixed",
            "RESOLVED DUPLICATE",
            "Closed (won't fix)",
            "open-fixed",
            "4 - Closed",
            "Done testing"
        ]
        .map(status),
        ["1 fixed", "1 duplicate", "1 closed", "1 open", "1 closed", "1"]
    );
}

#[test]
fn redmines_closing_date_does_not_close_a_reopened_issue() {
    let table = "#,Tracker,Subject,Status,Closed
1,Bug,a,In Progress,03/14/2024 08:00 AM
2,Bug,b,On the bench,03/14/2024 08:00 AM
3,Bug,c,On the bench,
4,Bug,d,Shipped,03/14/2024 08:00 AM
";
    let reports = reports(table);
    assert_eq!(outline(&reports), ["1 open", "2 open", "3 open", "4 closed"]);
    assert_eq!(Vec::from_iter(reports.iter().map(|it| it.resolved.is_some())), [false, false, false, true]);
}

#[test]
fn a_table_that_ends_where_redmine_stops_is_partial_and_says_so() {
    for (rows, is_cut) in [(499, false), (500, true), (501, false)] {
        let rows: String = (1..=rows).map(|id| format!("{id},Bug,x\n")).collect();
        let Export { is_partial, summary, .. } = export(format!("#,Tracker,Subject\n{rows}"));
        assert_eq!([is_partial, summary.to_string().contains("export limit")], [is_cut; 2]);
    }
}
