"""The data law, checked on C# source. `hecton.api.audit.audit` runs it, and returns these."""

from hecton.audit.report import AuditReport, Change, FieldReport, Finding, StructReport

__all__ = ["AuditReport", "Change", "FieldReport", "Finding", "StructReport"]
