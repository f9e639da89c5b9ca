// Sample: a correct solver, whose Main prints the header row.
using System;

namespace Sample
{
    class Program
    {
        static int step = 0;

        static void MoveDisk(int n, string source, string spare, string target)
        {
            if (n == 0) return;
            MoveDisk(n - 1, source, target, spare);
            Console.WriteLine("{0}\t{1}　{2}　{3}", ++step, n, source, target);
            MoveDisk(n - 1, spare, source, target);
        }

        static void Main()
        {
            Console.WriteLine("Step\tDisk　From　To");
            MoveDisk(3, "A", "B", "C");
            Console.ReadKey();
        }
    }
}
