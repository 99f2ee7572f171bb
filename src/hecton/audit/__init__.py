"""The data law, checked on C# source. `hecton.api.audit.audit` runs it, and returns these."""

from hecton.audit.report import AuditReport, FieldReport, Finding, StructReport

__all__ = ["AuditReport", "FieldReport", "Finding", "StructReport"]
