"""Pictures in; boards and plans to and from text and JSON."""
