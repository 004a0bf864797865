#!/bin/sh
words() { # expect words 5 1
  echo if then fi done } '{' "a # b" a#b ${#1} ${1#*}} \" $'it\'s' esac
  find . -exec rm {} \; -name '*(' 2>&1 | tr , ' '
  echo "${name:$from:$size} `echo "in"`" <<<"done"
}

each() { # expect each 6 6
  for arg do echo "$arg"; done
  for ((i = 0; i < 3 && more; i++)); do :; done
  if { quiet; } then :; fi
  while read -r line; do :; done < <(list)
}

nested() { # expect nested 7 4
  kind=$(case $1 in a) echo 1 ;; @(b|c)) echo $((2 * (3 + 4))) ;; esac)
  ((cd a; pwd) | sort)
  ! diff a b \
    && echo \
    same
}

short() if [ "$1" = ~ ]; then :; fi # expect short 1 2
