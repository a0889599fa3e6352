//! Prints each threshold between the routes of selection beside where they cross on this machine.

fn main() -> drawband::Result<()> {
    println!("| Threshold | In use | Measured |\n| --- | --- | --- |");
    for it in drawband::thresholds()? {
        let measured = it
            .measured
            .map_or("no crossing".into(), |it| format!("{it:.2}"));
        println!("| `{}` | {} | {measured} |", it.name, it.in_use);
    }
    Ok(())
}
