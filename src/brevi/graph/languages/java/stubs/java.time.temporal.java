package java.time.temporal;

interface TemporalAmount {}
