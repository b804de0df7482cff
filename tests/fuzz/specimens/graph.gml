graph [ directed 1
node [ id 7 label "A &amp; &#233;" graphics [ x 1 y 2 ] ]
node [ id 8 ]
edge [ source 7 target 8 value 2 cost 3 ] ]