//! Finds things in `problem.xml`.

use roxmltree::Node;

/// The elements at a slash-separated path below `node`.
pub fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

pub fn one<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(node, path).into_iter().next()
}

pub fn text<'a>(node: Node<'a, 'a>, path: &str) -> Result<&'a str, String> {
    one(node, path)
        .and_then(|node| node.text())
        .map(str::trim)
        .ok_or_else(|| format!("there is no <{path}>"))
}

pub fn points(node: Node<'_, '_>) -> Option<f64> {
    node.attribute("points")?.parse().ok().filter(|points: &f64| points.is_finite())
}
