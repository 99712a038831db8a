"""Bytes to text, decompression, and rows of CSV files and workbooks. Every package may import this one."""
