# One piece of work for Scid: import BASE GAMES, explore BASE OPENINGS, or endings BASE.
# Prints the microseconds that it took, without starting Scid or opening the base, and a count of games.

proc import {base games} {
    sc_base import $base $games
    return [sc_base numGames $base]
}

proc explore {base openings} {
    set games 0
    set lines [open $openings]
    while {[gets $lines line] > 0} {
        sc_game new
        foreach san $line {
            sc_move addSan $san
        }
        sc_filter search $base dbfilter board nocache
        sc_tree stats $base dbfilter
        incr games [sc_filter count $base dbfilter]
    }
    return $games
}

proc endings {base} {
    set games 0
    for {set pawns 1} {$pawns <= 4} {incr pawns} {
        sc_search material -wr {1 1} -br {1 1} -wp "$pawns $pawns" -filter RESET
        incr games [sc_filter count $base dbfilter]
    }
    return $games
}

set rest [lassign $argv work path]
set base [expr {$work eq "import" ? [sc_base create SCID4 $path] : [sc_base open $path]}]
set took [time {set games [$work $base {*}$rest]}]
sc_base close $base
puts "[lindex $took 0] $games"
exit
