//! The options that say how a file is written.

use clap::Args;
use clap::builder::PossibleValue;
use grundy_formats::contest::Sections;
use grundy_formats::{Format, Hints};

use super::{CommonOptions, create_choice_parser};

#[derive(Debug, Args)]
pub(crate) struct FormatOptions {
    /// The input's format [default: detected]
    #[arg(long, value_parser = create_choice_parser(&Format::ALL, describe_format), help_heading = "Input")]
    format: Option<Format>,

    /// A contest file's sections after its first line; implies --format contest
    ///
    /// LIST is `edges` or, for a tree, `parents`, with `counts` before or after it if the file has
    /// stone counts. The default is counts,edges for a graph and counts,parents for a tree.
    #[arg(long, value_name = "LIST", help_heading = "Input")]
    sections: Option<Sections>,

    /// Read every node as a name, even one that looks like a number or a missing value
    #[arg(long, help_heading = "Input")]
    names: bool,

    /// What separates a table's cells: a character such as '|', or `tab` or `space` [default: detected]
    #[arg(long, value_name = "CHAR", value_parser = Hints::parse_delimiter, help_heading = "Input")]
    delimiter: Option<char>,

    /// The table's first row is a header
    #[arg(long, conflicts_with = "no_header", help_heading = "Input")]
    header: bool,

    /// The table's first row is data
    #[arg(long, help_heading = "Input")]
    no_header: bool,

    /// The edge list's two columns, by their headings or by positions such as 2,3
    #[arg(long, value_name = "SOURCE,TARGET", value_parser = parse_columns, help_heading = "Input")]
    columns: Option<[String; 2]>,

    /// Skip every line that starts with # or %
    #[arg(long, conflicts_with = "no_comments", help_heading = "Input")]
    comments: bool,

    /// Read a line that starts with # or % as a row, if it has the columns of one
    #[arg(long, help_heading = "Input")]
    no_comments: bool,

    /// Read each edge one way only, even if the file says that it is undirected
    #[arg(long, conflicts_with = "undirected", help_heading = "Input")]
    directed: bool,

    /// Read each edge of an edge list or adjacency list in both directions
    #[arg(long, help_heading = "Input")]
    undirected: bool,
}

impl FormatOptions {
    /// All that the command line says about the file that `common` names.
    pub(crate) fn hints(&self, common: &CommonOptions) -> Hints {
        let choice = |yes: bool, no: bool| (yes || no).then_some(yes);
        Hints {
            extension: common
                .file
                .as_deref()
                .and_then(grundy_formats::extension)
                .map(str::to_owned),
            format: self.format,
            sections: self.sections,
            numbering: common.numbering(),
            names: self.names,
            delimiter: self.delimiter,
            header: choice(self.header, self.no_header),
            columns: self.columns.clone(),
            comments: choice(self.comments, self.no_comments),
            directed: choice(self.directed, self.undirected),
            ..Hints::default()
        }
    }
}

fn describe_format(format: Format) -> PossibleValue {
    PossibleValue::new(format.name()).help(match format {
        Format::Contest => "The sizes, and then the stone counts and the edges or parents",
        Format::Edges => "One edge a row, between numbers or names",
        Format::Adjacency => "A node and then its successors in each row",
        Format::Sums => "For graphs, one move a row: a node, and the parts that the move leaves",
        Format::Packed => "What `grundy graph pack` writes",
        Format::MatrixMarket => "Matrix Market",
    })
}

fn parse_columns(text: &str) -> Result<[String; 2], &'static str> {
    let columns: Vec<_> = text.split(',').map(|name| name.trim().to_owned()).collect();
    columns
        .try_into()
        .map_err(|_| "expected two columns with a comma between them")
}
