//! Writes objects whose keys depend on the dialect, which `#[derive(Serialize)]` cannot.

/// Serializes `key => value` pairs as an object, leaving out those whose `if` is false.
macro_rules! serialize_members {
    ($serializer:expr, { $($key:expr => $value:expr $(, if $present:expr)?;)+ }) => {{
        use serde::ser::SerializeMap;
        let mut map = $serializer.serialize_map(None)?;
        $(if true $(&& $present)? {
            map.serialize_entry($key, &$value)?;
        })+
        map.end()
    }};
}

pub(crate) use serialize_members;
